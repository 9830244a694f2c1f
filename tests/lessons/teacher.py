"""Does the browser's part for the editor of a lecture."""

from kviz.lessons.draft import Draft
from kviz.stage.node_text import elements
from tests.lessons.student import Student


class Teacher(Student):
    @classmethod
    def editing(cls, source, step=1):
        return cls({"kept.lesson.a": source, "kept.draft": "a"}, lesson="a", step=step, edit=True)

    def address(self, number):
        draft = Draft.current(self.data)
        return [draft.name, draft.step(number)["id"]]

    def edit(self, kind, number, *arguments):
        return self.act(f"edit.{kind}", [*self.address(number), *arguments])

    def _shown(self, kind):
        bodies = [panel["body"] for panel in self.reply["scene"]["panels"]]
        return [node for node in elements([self.reply["controls"], bodies]) if node["kind"] == kind]

    @property
    def boxes(self):
        return {node["label"]: node for node in self._shown("writing")}

    def write(self, label, words):
        box = self.boxes[label]
        return self.act(box["action"], [*box["names"], words])

    @property
    def moments(self):
        [preview] = self._shown("preview")
        return {moment["label"]: moment["reply"] for moment in preview["moments"]}

    @property
    def source(self):
        return Draft.current(self.data).source

    @property
    def message(self):
        return self.reply["patches"][0]["message"]

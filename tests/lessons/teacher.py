"""Does the browser's part for the editor of a lecture."""

from kviz.lessons.draft import Draft
from kviz.stage.node_text import elements, plain
from tests.helpers import find_button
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
    def offers(self):
        labels = [*map(plain, self._shown("button")), *(node["label"] for node in self._shown("menu"))]
        return {label.removeprefix("+ ") for label in labels if label.startswith(("+ ", "Add a picture"))}

    def choose(self, menu_id, words):
        [menu] = [node for node in self._shown("menu") if node["id"] == f"choose.{menu_id}"]
        button = find_button(menu, words)
        return self.act(button["action"], button["value"])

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

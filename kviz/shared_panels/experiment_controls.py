"""The controls of the shared experiment, which every page draws from: data, model, kernel and split."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import cast

from kviz.data.dataset import Dataset
from kviz.data.generators import GENERATORS
from kviz.errors import KvizError
from kviz.experiment import settings as shared
from kviz.experiment.catalogue import FORMULA, KERNEL_LATEX, KERNELS
from kviz.experiment.drawing import Drawing
from kviz.experiment.fit import make_kernel
from kviz.experiment.penalty import BIAS, LAM
from kviz.experiment.setting_types import AnySetting, Changes, Setting, Settings, SettingValue
from kviz.experiment.settings import adds_bias, kernel_entry, model_entry, standardized_by_default
from kviz.experiment.sources import points_of, uploaded_dataset, uploaded_file
from kviz.experiment.uploads import POINTS_UPLOAD, SOURCE_UPLOADS
from kviz.experiment.userdata import Data, file_in
from kviz.shared_panels.column_choices import CHOOSE_COLUMN, point_choices
from kviz.shared_panels.upload_controls import choose_column, file_upload, use_labels_file
from kviz.stage.controls import MAX_SIDE_BY_SIDE, button, choice, entry, slider, toggle, twin
from kviz.stage.nodes import equation, row, text
from kviz.stage.protocol import Event, Node, Patch
from kviz.stage.screen import simple_only, under_more
from kviz.stage.view import Action


def use_points(train: Dataset, test: Dataset | None = None, **settings: SettingValue) -> Patch:
    """Load special points for a demonstration, as a drawing that the user can go on to edit."""
    drawing = Drawing.of(train, test, points_of(train, test).box)
    changes: Changes = {"data": "drawn", "standardize": False, **settings}
    return Patch(changes, data={"points": drawing.to_json() | {"supplied": True}})


def _choose_source(event: Event, settings: Settings, data: Data) -> Patch:
    changes: Changes = {}
    for place in SOURCE_UPLOADS:
        changes |= place.naming(file_in(data, place.slot))
    return Patch(changes, suggested={"standardize": standardized_by_default(settings[shared.DATA])})


def next_seed(settings: Settings) -> int:
    return (settings[shared.SEED] + 1) % int(shared.SEED.high)


def _resample(event: Event, settings: Settings, data: Data) -> Patch:
    return Patch({"seed": next_seed(settings)})


SOURCE_ACTIONS: dict[str, Action] = {
    "source": _choose_source,
    CHOOSE_COLUMN: choose_column,
    "resample": _resample,
    "labels_file": use_labels_file,
}


def source_choice(settings: Settings, data: Data) -> Node:
    file = file_in(data, "file")
    options = dict(shared.SOURCES)
    if file and not POINTS_UPLOAD.is_awaited(settings, data):
        options["file"] = file.name
    for source, slot in (("file", "file"), ("drawn", "points")):
        if slot not in data and settings[shared.DATA] != source:
            del options[source]
    return choice(shared.DATA, options, action="source")


def data_controls(settings: Settings, data: Data) -> list[Node]:
    return [source_choice(settings, data), *source_options(settings, data)]


def source_options(
    settings: Settings, data: Data, full: bool = False, beside: Sequence[Node] = ()
) -> list[Node]:
    """N and noise for a generator. `full` adds the upload with the nodes `beside` it, and all other choices."""
    source = settings[shared.DATA]
    controls: list[Node] = []
    resample = button("↻ New sample" if source in GENERATORS else "↻ New split", "resample")
    has_no_split, lacks_file = source == "drawn", source == "file"
    with contextlib.suppress(KvizError):
        if source == "file":
            lacks_file = not uploaded_file(settings, data) or any(
                place.is_awaited(settings, data) for place in SOURCE_UPLOADS
            )
            has_no_split = (
                bool(settings[shared.FILE_TEST]) or uploaded_dataset(settings, data).test is not None
            )
    if full or lacks_file:
        controls.append(row(file_upload(), *beside, None if has_no_split else resample))
    if source in GENERATORS:
        controls += [slider(shared.N), slider(shared.NOISE)]
        if full:
            controls += [slider(shared.POSITIVE_SHARE), slider(shared.N_TEST), slider(shared.SEED, high=99)]
    elif full and source == "file":
        choices = point_choices(settings, data)
        controls += [*choices.features, *choices.classes]
    return controls


def preset_button(
    label: str, values: Mapping[str, SettingValue], settings: Settings, *, id: str, help: str | None = None
) -> Node:
    """A button that gives the settings these values, and is pressed while they have them."""
    return button(label, Patch(dict(values)), id=id, help=help, pressed=settings.has(values))


def setting_control(setting: AnySetting) -> Node:
    """The usual control for a setting's type."""
    if isinstance(setting.default, bool):
        return toggle(cast(Setting[bool], setting))
    if isinstance(setting.default, str):
        return (choice if setting.options else entry)(cast(Setting[str], setting))
    return slider(cast(Setting[float], setting))


def kernel_choice(settings: Settings) -> Node:
    has_typed_one = kernel_entry(settings).is_typed or settings[FORMULA] != FORMULA.default
    options = {name: other.title for name, other in KERNELS.items() if has_typed_one or not other.is_typed}
    return choice(shared.KERNEL, options, label="", dropdown=len(options) > MAX_SIDE_BY_SIDE)


def kernel_setting_control(setting: AnySetting, settings: Settings) -> Node:
    """Under More, γ can be typed beside the setting whose reciprocal it is."""
    width = kernel_entry(settings).gamma_of
    if width is None or setting is not width:
        return setting_control(setting)
    label = f"γ = 1/{width.label}"
    gamma = twin(width, settings[width], name="gamma", label=label, product=1, track=False)
    return slider(width, under_more(gamma))


def flexibility_control(settings: Settings) -> Node:
    """The one control that matters most for the chosen kernel: σ, M or the typed formula."""
    kernel = kernel_entry(settings)
    main = kernel.flexibility.setting if kernel.flexibility else next(iter(kernel.settings), None)
    return kernel_setting_control(main, settings) if main else None


def kernel_options(settings: Settings, formula: bool = True) -> list[Node]:
    """The kernel's own controls, and its formula. A kernel without LaTeX gives its formula as plain text."""
    kernel = kernel_entry(settings)
    controls = [kernel_setting_control(own, settings) for own in kernel.settings]
    if formula and not kernel.is_typed:
        latex = KERNEL_LATEX.get(kernel.name)
        controls.append(equation(latex) if latex else text(make_kernel(settings).formula(), tone="muted"))
    return controls


def kernel_controls(settings: Settings, formula: bool = True) -> list[Node]:
    return [kernel_choice(settings), *kernel_options(settings, formula)]


def lam_slider(settings: Settings, svm: bool | None = None) -> Node:
    """λ, and for an SVM a slider for C under More."""
    if not (model_entry(settings).uses_cost if svm is None else svm):
        return slider(LAM)
    cost = twin(LAM, settings[LAM], name="C", label="C = 1/(2λ)", product=0.5, track=True)
    return slider(LAM, under_more(cost))


def model_choice() -> Node:
    return choice(shared.MODEL, label="")


def model_options(settings: Settings, formula: bool = True) -> list[Node]:
    """The kernel's own controls, λ and the switches."""
    bias = text("always has a bias", tone="muted") if model_entry(settings).has_own_bias else toggle(BIAS)
    return [*kernel_options(settings, formula), lam_slider(settings), row(bias, toggle(shared.STANDARDIZE))]


def model_controls(settings: Settings, formula: bool = True) -> list[Node]:
    return [model_choice(), kernel_choice(settings), *model_options(settings, formula)]


def marked_model_controls(settings: Settings) -> list[Node]:
    """The model, its kernel, the kernel's main control and λ. The other controls are under More."""
    flexibility = kernel_entry(settings).flexibility
    main = flexibility_control(settings)
    if flexibility and flexibility.meaning:
        main = slider(flexibility.setting, flexibility.meaning)
    return [
        model_choice(),
        kernel_choice(settings),
        simple_only(main, lam_slider(settings)),
        under_more(*model_options(settings)),
    ]


def split_choice() -> Node:
    return choice(shared.SPLIT)


def describe(settings: Settings) -> str:
    """The model in a few words."""
    kernel = kernel_entry(settings)
    parts = [model_entry(settings).title]
    if not kernel.is_typed:
        parts.append(kernel.title)
    described: list[AnySetting] = [*kernel.settings, LAM]
    for setting in described:
        shown = settings[setting]
        parts.append(f"{setting.label} {shown}" if isinstance(shown, str) else f"{setting.label} = {shown:g}")
    if adds_bias(settings):
        parts.append("bias")
    return ", ".join(parts)

from kviz.settings import Settings
from kviz.userdata import Data, File


def script(settings: Settings, data: Data) -> tuple[str, list[File]]:
    raise NotImplementedError

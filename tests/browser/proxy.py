"""nginx on a free port, with all its files in one folder."""

import os
import shutil

from tests.browser.driver import Server
from tests.helpers import need


def nginx(folder, site, *, path):
    """A server that is not yet started. In `site`, PORT stands for its port. `path` must lead to kviz."""
    program = need(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx")
    proxy = Server(command=[program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], path=path)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    logs = "log_format replica '$request_method $uri $upstream_addr'; access_log access.log replica;"
    site = site.replace("PORT", str(proxy.port))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {folders} {logs}\n{site} }}"
    )
    return proxy

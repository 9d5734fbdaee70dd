"""Encrypts the traffic between the build and each notebook's kernel.

Jupyter sends it in plain text by default, and the kernel warns of that. The other remedy, a Unix
socket, does not work on Windows.
"""

from jupyter_client import KernelManager
from myst_nb.core.execute import inline
from sphinx.application import Sphinx


class EncryptedClient(inline.ModifiedNotebookClient):
    def create_kernel_manager(self) -> KernelManager:
        manager = super().create_kernel_manager()
        manager.transport_encryption = "auto"  # for any kernel that supports it
        return manager


def setup(app: Sphinx) -> dict[str, bool]:
    # myst-nb has no setting that reaches the kernel's manager.
    inline.ModifiedNotebookClient = EncryptedClient
    return {"parallel_read_safe": True}

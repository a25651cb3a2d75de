"""An open arena for spoken agents. The public surface is listed in docs/reference.md."""

import subprocess
import sys


def test_starting_the_app_loads_no_reader_of_files_and_no_qr_library(tmp_path):
    """A phone waits for every import before its first move."""
    script = "import sys, rfyd.cli.serve, rfyd.pocket.app as app\n"
    script += "app.create_pocket_app(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split()
    slow = ("rfyd.importing.readers", "rfyd.importing.layout", "rfyd.importing.statblocks", "segno")
    assert "rfyd.web.routes.table_import" in loaded
    assert [name for name in loaded if name.startswith(slow)] == []

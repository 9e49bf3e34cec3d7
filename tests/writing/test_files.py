import stat

import pytest

from medtrail.errors import MedtrailError
from medtrail.writing.files import check_output, staged
from medtrail.writing.tables import TABLE_FORMATS, write_table


@pytest.mark.parametrize("extension", TABLE_FORMATS)
def test_a_failure_leaves_the_earlier_output_and_nothing_else(tmp_path, extension):
    def rows():
        yield ["first"]
        raise MedtrailError("bad input")

    path = tmp_path / f"out.{extension}"
    path.write_text("earlier")
    with pytest.raises(MedtrailError, match="bad input"):
        write_table(path, {"name": str}, rows())
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


def test_work_in_progress_is_private_and_the_output_keeps_its_permissions(tmp_path):
    path = tmp_path / "out.csv"
    path.touch()
    path.chmod(0o640)
    with staged(path) as private:
        private.write_text("new")
        (folder,) = set(tmp_path.iterdir()) - {path}
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o640)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_known_under_another_name(tmp_path, link):
    source, other = tmp_path / "notes.csv", tmp_path / "other.csv"
    source.touch()
    getattr(other, link)(source)
    with pytest.raises(MedtrailError, match="overwrite the input"):
        check_output(other, [source])


def test_a_file_in_an_input_folder_is_an_input_unless_it_is_ours(tmp_path):
    path = tmp_path / "notes.csv"
    check_output(path, [tmp_path])
    path.touch()
    check_output(path, [tmp_path], ours=True)
    with pytest.raises(MedtrailError, match="a part of the input"):
        check_output(path, [tmp_path])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(MedtrailError, match=r"there is no folder .*nowhere"):
        check_output(tmp_path / "nowhere" / "out.csv")

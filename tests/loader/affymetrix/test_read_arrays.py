"""One toy chip, 4 cells wide and 6 high, written in every format."""

import gzip
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genesift.errors import GenesiftError
from genesift.loader.affymetrix import is_cel, read_arrays

CELLS = 100.5 + np.arange(24).reshape(6, 4)
SETS = {"b_at": [(0, 0), (3, 2)], "a_at": [(1, 4), (2, 0), (3, 4)]}  # (x, y) of the perfect matches
HEADER = "Cols=4\nRows=6\nDatHeader=[0..1] scan: \x14 Toy.1sq \x14\n"


def counted(order, text, encoding="ascii"):
    return struct.pack(order + "i", len(text)) + text.encode(encoding)


def text_cel():
    lines = "".join(f"{x:3}\t{y:3}\t{value}\t1.0\t 25\n" for (y, x), value in np.ndenumerate(CELLS))
    intensities = f"[INTENSITY]\nNumberCells=24\nCellHeader=X\tY\tMEAN\tSTDV\tNPIXELS\n{lines}"
    return f"[CEL]\nVersion=3\n\n[HEADER]\n{HEADER}\n{intensities}\n[MASKS]\n".replace("\n", "\r\n").encode()


def binary_cel():
    texts = b"".join(counted("<", text) for text in (HEADER, "Percentile", ""))
    cells = b"".join(struct.pack("<ffh", value, 1, 25) for value in CELLS.flat)
    return struct.pack("<5i", 64, 4, 4, 6, 24) + texts + bytes(16) + cells


def calvin_cel():
    def wide(text):
        return counted(">", text, "utf-16-be")

    values = {"cel-rows": b"\0\0\0\6", "cel-cols": b"\0\0\0\4", "array-type": "Toy\0\0".encode("utf-16-be")}
    header = counted(">", "affymetrix-calvin-intensity") + bytes(12) + struct.pack(">i", 3)
    for name, value in values.items():
        header += wide(f"affymetrix-{name}") + struct.pack(">i", len(value)) + value + wide("type")
    group = 10 + len(header)
    columns = wide("Intensity") + struct.pack(">ii", 0, 1) + wide("Intensity") + struct.pack(">biI", 6, 4, 24)
    places = struct.pack(">IIiiII", 0, group + 16, 1, 0, group + 24 + len(columns), 0)
    return struct.pack(">BBiI", 59, 1, 1, group) + header + places + columns + CELLS.astype(">f4").tobytes()


def cdf_cells(probes):
    """(atom, x, y, probe base), with the mismatches first, as nothing fixes their order."""
    return [(atom, x, y + down, base) for down, base in ((1, "A"), (0, "T")) for atom, (x, y) in enumerate(probes)]


def text_cdf():
    text = "[CDF]\nVersion=GC3.0\n\n[Chip]\nName=Toy\nRows=6\nCols=4\nNumberOfUnits=2\n"
    for unit, (name, probes) in enumerate(SETS.items()):
        text += f"\n[Unit{unit}]\nName=NONE\nUnitType=3\nNumberBlocks=1\n\n[Unit{unit}_Block1]\nName={name}\n"
        text += f"NumCells={2 * len(probes)}\nCellHeader=X\tY\tPBASE\tTBASE\tATOM\n"
        for number, (atom, x, y, base) in enumerate(cdf_cells(probes), 1):
            text += f"Cell{number}={x}\t{y}\t{base}\tA\t{atom}\n"
    return text.encode()


def binary_cdf():
    first, second = (
        struct.pack("<H5xi9x4xi10x64s", 1, 1, 2 * len(probes), name.encode())
        + b"".join(struct.pack("<iHH4xcc", *cell, base.encode(), b"A") for *cell, base in cdf_cells(probes))
        for name, probes in SETS.items()
    )
    return struct.pack("<iiHHiii128xii", 67, 1, 4, 6, 2, 0, 0, 160, 160 + len(first)) + first + second


def probe_table():
    rows = [f"{name}\t{x}\t{y}\t{'ACGT'[x] * 25}\n" for name, probes in SETS.items() for x, y in probes]
    return ("Probe Set Name\tProbe X\tProbe Y\tProbe Sequence\n" + "".join(rows)).encode()


def resaved_table():
    return b"\xef\xbb\xbfMy chip\r\n\r\n" + probe_table().replace(b"\t", b" ; ").replace(b"\n", b"\r\n\r\n").lower()


CELS = [text_cel, binary_cel, calvin_cel]
LAYOUTS = [("cdf", text_cdf), ("cdf", binary_cdf), ("probes", probe_table), ("probes", resaved_table)]


def read(folder, *cels, **layouts):
    for name, content in {**dict(enumerate(cels)), **layouts}.items():
        (folder / f"{name}.file").write_bytes(content)
    paths = [folder / f"{number}.file" for number in range(len(cels))]
    return read_arrays(paths, **{name: folder / f"{name}.file" for name in layouts})


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("option", "layout"), LAYOUTS)
def test_every_format_gives_the_same_probes(tmp_path, option, layout, pack):
    probes = read(tmp_path, *(pack(cel()) for cel in CELS * 2), **{option: pack(layout())})
    assert (probes.chip, probes.shape, probes.probe_sets) == ("Toy", (6, 4), ("a_at", "b_at"))
    assert list(probes.sets) == [1, 1, 0, 0, 0]
    np.testing.assert_array_equal(probes.pm.T, [[100.5, 111.5, 117.5, 102.5, 119.5]] * 6)
    np.testing.assert_array_equal(probes.mm, probes.pm + 4)
    assert [is_cel(tmp_path / f"{name}.file") for name in (0, 1, 2, option, "absent")] == [True] * 3 + [False] * 2
    assert not is_cel(tmp_path)


def test_a_table_adds_sequences_to_a_cdf(tmp_path):
    header, _, *rows = probe_table().splitlines(keepends=True)
    probes = read(tmp_path, text_cel(), cdf=text_cdf(), probes=header + b"".join(reversed(rows)))
    assert list(probes.sequences[:, 0]) == [-1, 3, 1, 2, 3]


@pytest.mark.parametrize(
    "layout",
    [{"cdf": text_cdf().replace(b"A\tA", b"T\tA")}, {"probes": probe_table().replace(b"1\t4", b"0\t1")}],
)
def test_a_chip_without_mismatches(tmp_path, layout):
    assert read(tmp_path, text_cel(), **layout).mm is None


@pytest.mark.parametrize(
    ("cels", "layouts", "message"),
    [
        ([], {"cdf": text_cdf()}, "no CEL files"),
        ([text_cel()], {}, "type Toy.*`cdf`"),
        (
            [text_cel(), text_cel().replace(b"Toy", b"Other")],
            {"cdf": text_cdf()},
            r"1\.file is .* type Other",
        ),
        ([text_cel()], {"cdf": text_cdf().replace(b"Cols=4", b"Cols=5")}, r"cdf\.file lays out 5 × 6"),
        ([text_cel()], {"probes": probe_table().replace(b"3\t2", b"9\t2")}, r"probes\.file lays out 10"),
        ([text_cel()], {"cdf": probe_table()}, r"cdf\.file cannot be read as a CDF"),
        ([text_cel()], {"cdf": text_cdf()[:-20]}, "a_at lacks some of its cells"),
        ([text_cel()], {"probes": text_cdf()}, r"probes\.file.*no column holds Probe X"),
        ([text_cdf()], {"cdf": text_cdf()}, r"0\.file cannot be read as a CEL"),
        ([gzip.compress(text_cel())[:-20]], {}, r"0\.file: the file is truncated"),
        ([binary_cel()[:-1]], {}, "declares 240 bytes"),
        ([calvin_cel()[:-1]], {}, "declares 96 bytes"),
        ([text_cel().replace(b"Rows=6", b"Rows=6000000000")], {}, "declares a chip"),
        ([text_cel().replace(b"  1\t  0", b"  0\t  0")], {}, "missing"),
    ],
)
def test_refusals(tmp_path, cels, layouts, message):
    with pytest.raises(GenesiftError, match=message):
        read(tmp_path, *cels, **layouts)


PATCHES = st.binary(max_size=4) | st.sampled_from([b"\xff\xff\xff\x7f", b"\x7f\xff\xff\xff", b"\xff" * 4, b"9" * 30])


@pytest.mark.parametrize(("option", "write"), [("cel", cel) for cel in CELS] + LAYOUTS)
@settings(max_examples=150)
@given(draws=st.data())
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path_factory, option, write, draws):
    content = bytearray(write())
    start = draws.draw(st.integers(0, len(content) - 1))
    content[start : start + draws.draw(st.sampled_from([0, 1, 4, 10**4]))] = draws.draw(PATCHES)
    folder = tmp_path_factory.getbasetemp() / "damaged"
    folder.mkdir(exist_ok=True)
    cel, layout = (content, {"cdf": text_cdf()}) if option == "cel" else (text_cel(), {option: content})
    try:
        probes = read(folder, cel, **layout)
    except GenesiftError as error:
        assert ".file" in str(error)
    else:
        assert np.isfinite(probes.pm).all()


def test_real_files_agree_across_formats(data):
    folder = data / "expression" / "cel" / "Test3"
    text = read_arrays(sorted(folder.glob("*.text.CEL.gz")), cdf=folder / "Test3.text.CDF.gz")
    calvin = read_arrays(sorted(folder.glob("*.calvin.CEL.gz")), cdf=folder / "Test3.binary.CDF.gz")
    assert text.probe_sets == calvin.probe_sets
    assert len(text.probe_sets) == 345
    np.testing.assert_allclose([text.pm, text.mm], [calvin.pm, calvin.mm], rtol=1e-6)


def test_another_layout_of_the_same_size_is_refused(data, tmp_path):
    folder = data / "expression" / "cel" / "HG_U95A_spikein"
    places = np.random.default_rng(0).integers(0, 640, (20000, 2))
    rows = "".join(f"{row // 16}\t{x}\t{y}\tA\n" for row, (x, y) in enumerate(places))
    with pytest.raises(GenesiftError, match=r"another chip.*HG_U95A"):
        read(tmp_path, min(folder.glob("*.CEL.gz")).read_bytes(), probes=probe_table()[:46] + rows.encode())

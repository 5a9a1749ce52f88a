"""What an unknown gene id may have been before a program or a spreadsheet changed it."""

import re
from datetime import date, timedelta

DECORATION = re.compile(
    r"""^'                                              # a spreadsheet's mark for text
    | ^(ncbigene|entrez(gene)?|geneid|uniprot(kb)?|ensembl):
    | ^\d{4,9}(:|\.(?=[a-z]))                           # the taxon of a STRING id, or of one of ours
    | (?<=\d{6})\.\d+(_PAR_Y)?$                         # the version of an Ensembl or RefSeq id
    | (?<=\d)\.0$                                       # an Entrez id that was read as a float
    | (?<=^[a-z]\d[a-z\d]{3}\d)-\d+$                    # the isoform of a UniProt accession
    """,
    re.IGNORECASE | re.VERBOSE,
)
# An Entrez id that a spreadsheet formatted as 10,370, or that R wrote as 1e+05.
FORMATTED_NUMBER = re.compile(r"[1-9][0-9]{0,2}([,.\s][0-9]{3})+|[1-9](\.[0-9]+)?[eE]\+0?[0-9]")
# A quick test that most plain symbols and clone names fail, which spares them the patterns below.
MAY_BE_ALTERED = r"[|/:'(]|ENS[A-Z]*[GT]\d{11}\D|\WENS|_ENS|^\d|\d{6}\.\d|^\pL{3,9}[-. ]+\d\d?$|^\pL\d...\d-\d+$"
ENSEMBL_ID = re.compile(r"(ENS[A-Z]{0,4}[GT]\d{11})(?:\.\d+)?(?:_PAR_Y)?")
VERSIONED = re.compile(r"([A-Z]{1,8}\d{6,11})\.\d+")
NAME_AND_NUMBER = re.compile(r"(\S+) ?\((\d+)\)")
TRANSCRIPT_ID = r"ENS[A-Z]{0,4}T\d{11}|[NX][MR]_\d{6}"
# Affymetrix, Illumina and Agilent.
PROBE_ID = r".*_[as]t$|AFFX-|TC\w+\.(hg|mm)\.\d|ILMN_\d|A_\d\d_P\d"
MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
OTHER_LANGUAGES = {"MRZ": "MAR", "MÄR": "MAR", "MRT": "MAR", "SET": "SEP", "OKT": "OCT", "DEZ": "DEC"}
DAY_AND_MONTH = re.compile(r"(\d{1,2})[-./ ]+([^\W\d]{3})[^\W\d]*\.?(?:[-./ ]+\d{2,4})?")
MONTH_AND_DAY = re.compile(r"([^\W\d]{3})[^\W\d]*[-./ ]+(\d{1,2})")
ISO_DATE = re.compile(r"\d{4}[-/](\d\d?)[-/](\d\d?)(?:[ T]00:00:00)?")
LOCAL_DATE = re.compile(r"(\d\d?)[-./](\d\d?)[-./]\d{2,4}")
SPREADSHEET_EPOCH = date(1899, 12, 30)


def bare(text: str) -> str:
    return DECORATION.sub("", unformatted(text))


def unformatted(text: str) -> str:
    if FORMATTED_NUMBER.fullmatch(text):
        return f"{float(text):.0f}" if "+" in text else re.sub(r"\D", "", text)
    return text


def respellings(text: str) -> tuple[str, list[str]]:
    """How an id seems to be written, and the ids to try in its place."""
    if found := VERSIONED.fullmatch(text):  # By far the commonest case.
        return "decorated", [found[1]]
    if "///" in text:
        return "list", [bare(part.strip()) for part in text.split("///")]
    if "|" in text:
        return "compound", [bare(part.strip()) for part in text.split("|")]
    if len(parts := [part.strip(" _-:;,/()[]") for part in ENSEMBL_ID.split(text) if part]) > 1:
        return "compound", parts
    if found := NAME_AND_NUMBER.fullmatch(text):
        return "compound", list(found.groups())
    if dates := _dates(text):
        return "date", [symbol for month, day in dates for symbol in _symbols(month, day)]
    return "decorated", [stripped] if (stripped := bare(text)) != text else []


def _dates(text: str) -> list[tuple[str, int]]:
    if found := DAY_AND_MONTH.fullmatch(text):
        return [(found[2].upper(), int(found[1]))]
    if found := MONTH_AND_DAY.fullmatch(text):
        return [(found[1].upper(), int(found[2]))]
    if found := ISO_DATE.fullmatch(text):
        readings = [(int(found[1]), int(found[2]))]
    elif found := LOCAL_DATE.fullmatch(text):
        readings = [(int(found[1]), int(found[2])), (int(found[2]), int(found[1]))]
    else:
        return []
    return [(MONTHS[month - 1], day) for month, day in readings if 1 <= month <= 12]


def serial_as_date(text: str) -> str:
    """A date cell that was saved as its day number, such as 44441, among gene symbols."""
    if re.fullmatch(r"(3[6-9]|4[0-8])[0-9]{3}", text):
        day = SPREADSHEET_EPOCH + timedelta(int(text))
        if day.month in (3, 9, 12) and day.day <= 15:
            return day.isoformat()
    return text


def _symbols(month: str, day: int) -> list[str]:
    month = OTHER_LANGUAGES.get(month, month)
    if month == "SEP":
        return ["SEP15" if day == 15 else f"SEPT{day}"]
    if month == "MAR":
        return [f"MARCH{day}", f"MARC{day}"]
    return [f"{month}{day}"] if month in MONTHS else []

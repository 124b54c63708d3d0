"""The results in Shangmin Guo's thesis (University of Edinburgh, 2019), to set ours beside.

Values of figures were read off the plots by eye.
"""

from pathlib import Path

from egg_numerals.languages import Language, read_table

PRINTED = Path(__file__).with_name("published_languages")

TABLE_4_1 = {
    "Set-Reconstruct": {"gumbel": 0.9989, "reinforce": 0.8989, "scst": 0.9867},
    "Set-Select": {"gumbel": 1.0, "reinforce": 0.7645, "scst": 0.8326},
}
# Hamming+edit, Hamming+BLEU, Euclidean+edit and Euclidean+BLEU.
TABLE_4_5 = {
    "compositional": (1.00, 0.61, 0.38, 0.24),
    "reconstruct, length 4": (0.32, 0.27, 0.60, 0.65),
    "select, length 4": (0.13, 0.16, 0.45, 0.52),
    "holistic": (-0.04, -0.04, 0.01, 0.00),
}
# Rho and its p-value, for BLEU-1, 2 and 3.
TABLE_4_6 = {
    "compositional": ((0.96, 7.84e-39), (0.28, 2.01e-2), (0.28, 2.01e-2)),
    "reconstruct, length 4": ((0.27, 2.42e-2), (0.26, 2.74e-2), (0.33, 5.07e-3)),
    "select, length 4": ((0.29, 1.49e-2), (0.38, 1.16e-3), (0.38, 1.06e-3)),
    "holistic": ((-0.08, 4.93e-1), (0.05, 6.77e-1), (0.22, 6.10e-2)),
}
# What the printed languages score. Their Hamming+edit and Euclidean+edit topsim are Pearson's r,
# and their rho is that of Table 4.6 over all pairs, as a mean of BLEU-1 to 3.
PRINTED_TOPSIMS = {
    "reconstruct, length 4": (0.32, 0.64),
    "select, length 4": (0.13, 0.38),
    "select, length 2": (0.18, 0.34),
}
PRINTED_RHO = {"reconstruct, length 4": 0.12, "select, length 4": 0.10}
TABLES = {
    "reconstruct, length 4": "table_4_2",
    "select, length 4": "table_4_3",
    "select, length 2": "table_4_4",
}

# Held-out accuracy at the end.
FIGURE_4_1 = {
    "emergent, reconstruct": 0.9,
    "emergent, select": 0.0,
    "compositional": 1.0,
    "holistic": 0.0,
    "seq2seq": 1.0,
}
FIGURE_4_2 = {
    "emergent, reconstruct": 0.97,
    "emergent, select": 0.98,
    "compositional": 0.98,
    "holistic": 0.25,
}
# Epochs to the experiment's criterion.
FIGURE_4_3: dict[str, float | str] = {
    "emergent (4)": 130,
    "compositional (4)": 170,
    "compositional (2)": 155,
    "holistic (4)": 240,
    "holistic (2)": 240,
    "seq2seq": 60,
}
FIGURE_4_4: dict[str, float | str] = {
    "emergent (4)": 40,
    "compositional (4)": 45,
    "compositional (2)": 35,
    "holistic (4)": 77,
    "holistic (2)": 87,
}
FIGURE_4_5: dict[str, float | str] = {
    "emergent (4)": 100,
    "emergent (2)": 170,
    "compositional (4)": 180,
    "compositional (2)": 150,
    "holistic (4)": "never",
    "holistic (2)": 305,
    "set2seq": 55,
}
# Euclidean+edit topsim at the start and at the end.
FIGURE_4_6 = {"iterated learning": (0.48, 0.73), "plain play": (0.48, 0.60)}
# The receivers' final accuracy, and the senders' epochs to 0.8.
FIGURE_4_7_RECEIVERS = {
    "topsim 1": 1.0,
    "topsim 0.85": 0.93,
    "topsim 0.62": 0.87,
    "topsim 0.21": 0.53,
}
FIGURE_4_7_SENDERS = {"topsim 1": 570, "topsim 0.725": 750, "topsim 0.45": 1250, "topsim 0.2": 1650}
# Each band's probability in generations 1 and 80.
FIGURE_4_8 = {
    "0.8-1.0": (0.08, 0.53),
    "0.6-0.8": (0.38, 0.21),
    "0.4-0.6": (0.31, 0.16),
    "0.2-0.4": (0.21, 0.07),
}


def printed_language(table: str) -> Language:
    return read_table(PRINTED / f"{table}.csv")

"""Every doubt that `describe` raises on the real tables: python benchmarks/doubts.py

A doubt that is always there is never read. Whether each one is just is for the reader to judge.
"""

from real_tables import TABLES

import imputelab as il


def main():
    doubted = 0
    for table in TABLES:
        described = il.describe(table.whole(), table.formula)
        remarks = described.loc[described["suspicious"] != "", ["fate", "suspicious"]]
        # Why a column is carried along is no doubt, and comes after any.
        is_doubt = (remarks["fate"] != "carried") | remarks["suspicious"].str.contains("; ")
        doubted += is_doubt.any()
        for name, remark in remarks.loc[is_doubt, "suspicious"].items():
            print(f"{table.name}: {name!r} {remark.partition(':')[0][:70]}")
    print(f"{doubted} of {len(TABLES)} tables raise a doubt.")


if __name__ == "__main__":
    main()

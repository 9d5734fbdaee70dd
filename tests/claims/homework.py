from pathlib import Path

scores = il.score(class_runs, truth=0)
assert scores["coverage"]["had nobody left"] >= 0.8 and scores["coverage"]["deletion"] == 0
deleted = class_runs.query("method == 'deletion'")
assert (deleted["ci_low"] > 0).all() and deleted["estimate"].max() > 3 * deleted["estimate"].min()

# The table is as untidy as the page says, and running the page leaves no file.
assert raw["patient"].nunique() == homework.PATIENTS < len(raw) and raw["arm"].nunique() > 2
assert raw["week12"].isna().any() and (raw["week12"] == 999).any() and raw["week4"].notna().all()
assert not list(Path().glob("answers-*.json"))

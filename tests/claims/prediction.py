assert np.isfinite(risk).all()
assert np.ptp(scores.iloc[:, :4].mean()) < scores.std().min() / 2
assert np.ptp(scores.mean()) < scores.std().min()
gain = signal.diff().iloc[1]
assert gain["same habits"] > 0.04 and gain["everyone tested"] <= 0
assert abs(small_leak - scores["mean"].mean()) < 0.001
assert large_leak > 0.7 and abs(no_leak - 0.5) < 0.06

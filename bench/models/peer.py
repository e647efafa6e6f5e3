"""python peer.py HISTORY RESULTS MODEL SEASONS HORIZON: forecasts with a model of statsforecast.

Writes RESULTS with the columns of rankfarm's results.csv, and prints the CPU seconds of the fits.
"""
import sys
import time
import warnings

import pandas
from statsforecast import models

history, results, name, seasons, horizon = sys.argv[1:]
seasons = [int(season) for season in seasons.split(",")]
if name == "IMAPA":
    model, options = models.IMAPA(), {}
else:
    model = getattr(models, name)(season_length=seasons if name == "MSTL" else seasons[0])
    options = {"level": [80, 95]}


def forecast(values):
    return model.forecast(y=values.to_numpy(float, copy=True), h=int(horizon), **options)


warnings.simplefilter("ignore")
series = dict(iter(pandas.read_csv(history, dtype={"series": str}).groupby("series")["value"]))
forecast(next(iter(series.values())))  # so that compiling does not count
start = time.process_time()
forecasts = {key: forecast(values) for key, values in series.items()}
print(time.process_time() - start)

table = pandas.concat(pandas.DataFrame(part).assign(series=key) for key, part in forecasts.items())
table.rename(columns=lambda column: column.replace("-", "")).to_csv(results, index=False)

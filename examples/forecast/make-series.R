# Writes series.csv from monthly series in R's datasets package: Rscript make-series.R

rows <- function(name) {
  y <- get(name, "package:datasets")
  first <- as.Date(sprintf("%d-%d-1", start(y)[[1]], start(y)[[2]]))
  data.frame(series = name, date = seq(first, by = "month", along.with = y), value = as.numeric(y))
}

chosen <- c("AirPassengers", "USAccDeaths", "UKDriverDeaths", "fdeaths", "mdeaths", "nottem")
write.csv(do.call(rbind, lapply(chosen, rows)), "series.csv", row.names = FALSE, quote = FALSE)

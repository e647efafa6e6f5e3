# Rscript plot.R FILE.png: draws peers.csv.

figures <- read.csv("peers.csv")
figures <- figures[!is.na(figures$ratio), ]
titles <- rev(unique(figures$workload))
peers <- setdiff(unique(figures$tool), "rankfarm")
colours <- c("#0072B2", "#009E73", "#CC79A7", "#999999", "#E69F00", "#56B4E9")[seq_along(peers)]
against <- c(half_serial = "half the serial time", bare_fits = "two bare R processes")
bases <- figures$against[match(titles, figures$workload)]
bases <- ifelse(bases %in% names(against), against[bases], bases)

png(commandArgs(TRUE)[1], width = 1500, height = 860, res = 150)
par(mar = c(4, 14, 3, 1), las = 1)
plot(
  NULL,
  xlim = range(figures$lowest, figures$highest), ylim = c(0.6, length(titles) + 0.4), log = "x",
  xlab = "Time as a multiple of the comparison's (less is faster)", ylab = "", axes = FALSE
)
ticks <- c(0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
abline(v = ticks, col = "grey92")
abline(h = seq_along(titles)[-1] - 0.5, col = "grey92")
abline(v = 1, col = "grey40")
axis(1, ticks, ticks, lwd = 0, cex.axis = 0.85)
mtext(titles, 2, 0.5, at = seq_along(titles) + 0.14, cex = 0.85)
mtext(paste("against", bases), 2, 0.5, at = seq_along(titles) - 0.2, cex = 0.7, col = "grey40")
place <- match(figures$tool, peers, nomatch = 0)
y <- match(figures$workload, titles) + 0.3 - 0.1 * place
colour <- c("#D55E00", colours)[place + 1]
segments(figures$lowest, y, figures$highest, y, col = colour)
ours <- place == 0
points(figures$ratio, y, col = colour, pch = ifelse(ours, 18, 16), cex = ifelse(ours, 1.6, 0.8))
legend(
  grconvertX(0.5, "ndc"), grconvertY(0.98, "ndc"), c("rankfarm", peers),
  col = c("#D55E00", colours), pch = c(18, rep(16, length(peers))), xjust = 0.5, horiz = TRUE,
  bty = "n", xpd = NA, cex = 0.85
)
invisible(dev.off())

# Time impute, fit and pool at m = 20.
# Arguments: CSV files to read and write, the formula, the method for numbers, and the iterations.
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1], na.strings = "", stringsAsFactors = TRUE)
once <- function(table, m, iterations) {
  methods <- c(arguments[4], "logreg", "polyreg", "polr")
  drawn <- mice::mice(table, m = m, maxit = iterations, defaultMethod = methods, printFlag = FALSE)
  fits <- lapply(mice::complete(drawn, "all"), function(one) lm(as.formula(arguments[3]), one))
  summary(mice::pool(fits), conf.int = TRUE)
}
warm_up <- suppressWarnings(once(head(data, 300), 2, 1))
time <- suppressWarnings(system.time(once(data, 20, as.integer(arguments[5]))))
write.csv(data.frame(seconds = time[["user.self"]] + time[["sys.self"]]), arguments[2], row.names = FALSE)

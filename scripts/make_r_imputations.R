# Rebuild src/imputelab/data/r-imputations.csv. Run from the project's root, with mice 3.19.0.
set.seed(123)
x <- rnorm(300)
y <- 1.5 * x + 0.7 * rnorm(300)
y[runif(300) < plogis(1.6 * x - 0.7)] <- NA

drawn <- mice::mice(data.frame(x, y), m = 5, method = "pmm", seed = 1, printFlag = FALSE)
stored <- data.frame(x, y)
for (k in 1:5) stored[[paste0("imputation_", k)]] <- mice::complete(drawn, k)$y

stored[] <- lapply(stored, function(v) ifelse(is.na(v), "", sprintf("%.17g", v)))
write.csv(stored, "src/imputelab/data/r-imputations.csv", row.names = FALSE, quote = FALSE)

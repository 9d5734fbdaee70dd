# Impute each sample by mice's defaults. Arguments: a CSV file with a column `sample`, and one to write.
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1], na.strings = "")
set.seed(1)
tables <- lapply(split(data, data$sample), function(one) {
  table <- type.convert(one[names(one) != "sample"], as.is = FALSE)
  drawn <- try(suppressWarnings(mice::mice(table, printFlag = FALSE)), silent = TRUE)
  if (inherits(drawn, "try-error")) return(NULL)
  cbind(sample = one$sample[1], mice::complete(drawn, "long"))
})
write.csv(do.call(rbind, tables), arguments[2], row.names = FALSE, na = "")

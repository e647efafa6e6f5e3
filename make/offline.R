# R CMD check looks for cycles of dependencies in a repository's index. This one is local and empty.
local({
  index <- file.path(tempdir(), "src", "contrib")
  dir.create(index, recursive = TRUE)
  file.create(file.path(index, "PACKAGES"))
  options(repos = c(CRAN = paste0("file://", tempdir())))
})

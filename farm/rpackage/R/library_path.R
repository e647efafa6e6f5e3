# The folders that R's start-up script puts before LD_LIBRARY_PATH, apart from Java's.
r_library_folders <- function() {
  ldpaths <- file.path(paste0(R.home("etc"), Sys.getenv("R_ARCH")), "ldpaths")
  system(intern = TRUE, paste(
    "unset LD_LIBRARY_PATH R_LD_LIBRARY_PATH; R_JAVA_LD_LIBRARY_PATH=; .", shQuote(ldpaths),
    "; printf '%s\\n' \"$LD_LIBRARY_PATH\""
  ))
}

# Evaluates code that starts the command. R's folders can hold another MPI than the build's, as
# Debian's /usr/lib does, and the loader would prefer it. The keeper restores them for interpreters.
without_r_libraries <- function(code) {
  path <- Sys.getenv("LD_LIBRARY_PATH")
  if (nzchar(path)) {
    on.exit(Sys.setenv(LD_LIBRARY_PATH = path))
    of_r <- paste0(":", r_library_folders(), ":")
    rest <- paste0(":", path, ":")
    # An R that another R started has them twice.
    while (grepl(of_r, rest, fixed = TRUE)) rest <- sub(of_r, ":", rest, fixed = TRUE)
    Sys.setenv(LD_LIBRARY_PATH = substr(rest, 2L, nchar(rest) - 1L))
  }
  code
}

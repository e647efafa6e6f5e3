# farm_checkpoint(), farm_restore() and farm_progress(). They are put at the end of the search path,
# so a script needs no library() call, and the R package's functions of these names call them there.

save_checkpoint <- function(state) {
  force(state) # before the generator is read, since it may draw
  seed <- globalenv()$.Random.seed
  if (is.integer(seed) && seed[[1L]] %% 10000L %/% 100L == 2L && routine("task_is_running")) {
    refuse(
      "farm_checkpoint() cannot save the Box-Muller generator, since R hides a part of its state; ",
      "use RNGkind(normal.kind = \"Inversion\")"
    )
  }
  routine("task_checkpoint", list(state, seed))
  invisible()
}

restore_checkpoint <- function(default = NULL) {
  saved <- routine("task_restore")
  if (is.null(saved)) {
    return(default)
  }
  if (!is.null(saved[[2L]])) assign(".Random.seed", saved[[2L]], globalenv())
  saved[[1L]]
}

offer_long_tasks <- function() {
  progress <- getNativeSymbolInfo("task_progress", "(embedding)") # by name, each call would search
  list2env(envir = .AutoloadEnv, list(
    farm_checkpoint = save_checkpoint,
    farm_restore = restore_checkpoint,
    farm_progress = function(done, total = NA) invisible(.Call(progress, done, total))
  ))
}

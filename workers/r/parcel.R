# Reads the parcels of farm/wire/rvalue/parcel.h, and keeps a pool's exports from call to call.

# One interpreter of a host fetches a segment, and the others find it there. If it has ended by
# then, the next takes over. Where processes cannot see each other, each ends up with its own copy.
map_segment <- function(id, size) {
  folder <- if (!is.null(state$run_folder)) file.path(state$run_folder, "shared")
  open <- function() routine("mapping_open", id, size, folder)
  open_or_fetch <- function() {
    mapping <- open()
    if (is.null(mapping)) routine("mapping_fetch", id, size) else mapping
  }
  mapping <- open()
  attempt <- 0L
  while (is.null(mapping)) {
    attempt <- attempt + 1L
    mapping <- in_turn(c(Sys.info()[["nodename"]], id, attempt), open_or_fetch(), open())
  }
  mapping
}

# The `holder` is an environment that gathers the `mappings` and their `size`.
unpack <- function(parcel, holder, hook = NULL) {
  if (is.raw(parcel)) { # in a run directory of version 0.1.0
    return(unserialize(parcel))
  }
  bytes <- if (is.raw(parcel$bytes)) parcel$bytes else unpack(parcel$bytes, holder)
  if (!is.null(parcel$id)) {
    mapping <- map_segment(parcel$id, parcel$size)
    holder$mappings <- c(holder$mappings, mapping)
    holder$size <- sum(holder$size, parcel$size)
    routine("mapped_use", mapping)
    on.exit(routine("mapped_use", NULL))
  }
  whole <- unserialize(bytes, refhook = hook)
  whole[[length(whole)]]
}

let_go <- function(holder) {
  state$unused_bytes <- sum(state$unused_bytes, holder$size)
  holder$mappings <- holder$size <- NULL
}

# R does not know how much a mapping holds, so it would be in no hurry to collect one.
collect_mappings <- function() {
  if (sum(state$unused_bytes) >= 2^26) {
    state$unused_bytes <- NULL
    gc(FALSE)
  }
}

# Compiled code can write into a vector that R would have copied first.
is_intact <- function(export) {
  !any(vapply(export$mappings, function(mapping) routine("mapping_is_changed", mapping), NA))
}

# At the start of a call. `state$holder` is for that call's own payloads.
renew_mappings <- function(exports) {
  if (!is.null(state$holder$size)) let_go(state$holder)
  if (is.null(state$holder)) state$holder <- new.env(parent = emptyenv())
  if (length(exports) + length(state$exports) > 0L) update_exports(exports)
}

update_exports <- function(parcels) {
  before <- state$exports
  for (name in names(parcels)) {
    known <- before[[name]]
    if (identical(known$version, parcels[[name]]$version) && is_intact(known)) next
    export <- new.env(parent = emptyenv())
    export$value <- unpack(parcels[[name]], export)
    export$version <- parcels[[name]]$version
    state$exports[[name]] <- export
    if (!is.null(known)) let_go(known)
  }
  for (name in setdiff(names(before), names(parcels))) {
    let_go(before[[name]])
    state$exports[[name]] <- NULL
  }
}

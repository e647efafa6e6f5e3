# Parcels: objects on their way to the workers, with their large vectors in segments that rank 0
# holds. farm/wire/rvalue/parcel.h has the format, and workers/r/parcel.R reads them.

# A segment pays from this many bytes when it serves one call, and sooner when it serves many.
least_for_call <- 2^22
least_for_pool <- 2^16

# Smaller vectors never go into a segment.
least_vector <- 2^13

# Stands for an object that a worker has by other means. Its unserialize() asks for it by `name`.
new_marker <- function(name) structure(new.env(), class = "rankfarm_export", name = name)

# `hook` is as serialize()'s `refhook`. A long serialisation, as of many strings, is itself packed.
pack <- function(pool, object, hook = NULL, least = least_for_call) {
  parcel <- .Call(
    C_pack_object, .subset2(pool, "handle"), object, hook, .subset2(pool, "segments"), least
  )
  if (!is.null(parcel$id)) pool$segments <- union(pool$segments, parcel$id)
  if (length(parcel$bytes) >= least && !is.raw(object)) {
    parcel$bytes <- pack(pool, parcel$bytes, least = least)
  }
  parcel
}

segments_of <- function(parcels) {
  unlist(lapply(parcels, function(parcel) {
    if (is.list(parcel)) c(parcel$id, segments_of(list(parcel$bytes)))
  }))
}

# Frees all segments but those that are `wanted`, and those of the pool's exports and its init.
keep_segments <- function(pool, wanted) {
  if (length(.subset2(pool, "segments")) == 0L) {
    return()
  }
  own <- c(list(pool$init$setup$payload), lapply(pool$exports, `[[`, "parcel"))
  wanted <- unique(c(wanted, segments_of(own)))
  if (!all(pool$segments %in% wanted)) {
    pool$segments <- wanted
    .Call(C_pack_keep, pool$handle, wanted)
  }
}

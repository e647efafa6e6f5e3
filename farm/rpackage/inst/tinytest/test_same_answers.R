# Programs made of the ingredients that hide a variable from an analysis of names. Each must give
# on a farm what it gives under lapply().
pool <- farm_start(1)
before <- names(globalenv())

# Names that would otherwise resolve to something else, or to nothing.
names <- c("pi", "cars", "T", "letters", "t", "dose")

# In each, NAME stands for a variable whose value is a number.
uses <- c(
  "NAME + i",
  "get('NAME') + i",
  "get(paste0(substring('NAME', 1, 1), substring('NAME', 2)))",
  "eval(quote(NAME * i))",
  "eval(bquote(NAME * .(i)))",
  "eval(parse(text = 'NAME - i'))",
  "eval(str2lang(sprintf('%s / %d', 'NAME', i)))",
  "{ twice <- function(NAME) 2 * NAME; twice(NAME) }",
  "coef(lm(as.formula('I(mpg * NAME) ~ wt'), mtcars))",
  "model.frame(reformulate('wt', 'I(mpg + NAME)'), mtcars)[i, 1]",
  "with(list(a = i), a * NAME)",
  "mget('NAME', inherits = TRUE)[[1]]",
  "do.call(paste0('su', 'm'), list(as.name('NAME'), i))",
  "{ if (i > 1) NAME <- 0; NAME }",
  "t(matrix(eval(as.name('NAME')), i))",
  if (requireNamespace("glue", quietly = TRUE)) "as.character(glue::glue('{NAME}-{i}'))"
)

# Ways to get from FUN to the code in USE.
routes <- c(
  "function(i) USE",
  "{ helper <- function(i) USE; function(i) helper(i) }",
  "{ helper <- function(i) USE; function(i) get(paste0('hel', 'per'))(i) }",
  "{ steps <- list(list(function(i) USE)); function(i) steps[[1]][[1]](i) }",
  "{ box <- new.env(); box$run <- function(i) USE; function(i) box$run(i) }",
  "{ tagged <- structure(1, run = function(i) USE); function(i) attr(tagged, 'run')(i) }",
  "{ summary.probe <- function(object, i) USE
     function(i) summary(structure(1, class = 'probe'), i) }",
  "{ .S3method('predict', 'probe', function(object, i) USE)
     function(i) predict(structure(1, class = 'probe'), i) }",
  "Vectorize(function(i) USE, SIMPLIFY = FALSE)"
)

# Where the variable lives, around the code in ROUTE.
homes <- c(
  "{ NAME <- VALUE; ROUTE }",
  "local({ NAME <- VALUE; ROUTE })",
  "{ NAME <- -1; local({ NAME <- VALUE; bulk <- runif(2e4); ROUTE }) }",
  "(function(NAME, unused = stop('evaluated'), absent) ROUTE)(VALUE + 0)",
  "(function(NAME, ...) { bulk <- runif(2e4); (function() ROUTE)() })(
     VALUE + 0, stop('evaluated'))",
  "{ outer_value <- VALUE; (function(NAME) ROUTE)(outer_value) }",
  "{ attach(list(NAME = VALUE), name = 'attached', warn.conflicts = FALSE); ROUTE }",
  "local({ makeActiveBinding('NAME', function() VALUE, environment()); bulk <- runif(2e4); ROUTE })"
)

set.seed(12)
for (trial in 1:150) {
  parts <- c(
    ROUTE = sample(routes, 1L), USE = sample(uses, 1L), NAME = sample(names, 1L), VALUE = trial
  )
  program <- sample(homes, 1L)
  for (part in names(parts)) program <- gsub(part, parts[[part]], program, fixed = TRUE)
  fun <- eval(str2lang(program), globalenv())
  # The farm goes first, since lapply() would evaluate arguments for it.
  expect_identical(farm_lapply(1:2, fun, pool = pool), lapply(1:2, fun), info = program)
  rm(list = setdiff(names(globalenv()), c(before, ".Random.seed")), envir = globalenv())
  if ("attached" %in% search()) detach("attached")
}

rm("predict.probe", envir = asNamespace("stats")$.__S3MethodsTable__.)
farm_stop(pool)

# rattler-build build --recipe conda --channel conda-forge
context:
  version: "0.2.0"

package:
  name: rankfarm
  version: ${{ version }}

source:
  path: ..

build:
  number: 0
  skip: not linux
  script:
    - export OMPI_CC=$CC MPICH_CC=$CC
    - mkdir objects && cd objects
    - ../configure --prefix="$PREFIX" MPICC="$PREFIX/bin/mpicc" R="$PREFIX/bin/R"
    - make -j"$CPU_COUNT" install
  dynamic_linking:
    rpaths: [lib/, lib/R/lib/]

requirements:
  build:
    - ${{ compiler('c') }}
    - make
  host:
    - ${{ mpi }}
    - r-base
    - r-globals
    - jansson
    - xxhash
    - zlib
  run:
    - ${{ mpi }}
    # The interpreter is linked to one R, and R's packages are built for one minor version.
    - ${{ pin_compatible('r-base', upper_bound='x.x') }}
    - r-globals
  ignore_run_exports:
    from_package: [xxhash] # its header is compiled in

tests:
  - script:
      - rankfarm doctor
      - rankfarm forecast examples/forecast/series.csv --by series --order date --value value -j 2 -o fc
      - Rscript -e 'stopifnot(identical(rankfarm::farm_lapply(1:2, abs, workers = 2), list(1L, 2L)))'
    files:
      source: [examples/forecast/series.csv]

about:
  summary: A task farm for R that survives crashes and resumes
  license: GPL-2.0-or-later
  license_file: COPYING

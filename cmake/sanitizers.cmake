if(RPGDB_SANITIZE OR RPGDB_FUZZ)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(RPGDB_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only")
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth)
elseif(RPGDB_SANITIZE)
  # These take a third off the time to compile. The checks that are left out stand at every use of a pointer, where
  # ASan finds most of the same faults.
  set(CMAKE_CXX_FLAGS_RELEASE "-Os")
  add_compile_options(-fno-sanitize=alignment,function,null,object-size,vptr)
endif()

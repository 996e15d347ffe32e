# Builds NAME.c, and tests that it prints what matches the pattern.
function(add_example name pattern)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE treadle m)
  add_test(NAME example_${name} COMMAND ${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

add_example(train_and_score "the new message is spam")
add_example(train_callback "bake 46 on a weekday and 80 at the weekend")
add_example(integrate_formula "0.8647 passes.*: converged.*w = 2: 0.3935, converged")
add_example(integrate_callback "gives 27.55 MW")
add_example(heat_fin "100 mm sheds 350 W/m, and its tip is at 43 C")
add_example(add_vectors "11 22 33 44 on [cg]pu")

add_executable(train_and_score train_and_score.c)
target_link_libraries(train_and_score PRIVATE treadle)

add_test(NAME example_train_and_score COMMAND train_and_score)
set_tests_properties(example_train_and_score PROPERTIES PASS_REGULAR_EXPRESSION "the new message is spam")

"""The estimators. Each turns its parameters into an Objective, which a TrainingSet minimises."""

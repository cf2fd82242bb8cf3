"""The desktop planner. Its widgets show the model and send it intents; they compute nothing."""

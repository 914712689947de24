"""Why did the model predict this row?"""

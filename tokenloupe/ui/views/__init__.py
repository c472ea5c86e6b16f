"""Convert results into the data that the browser's scripts draw."""

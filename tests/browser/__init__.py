"""The app as its users meet it: a real server, driven through Chromium."""

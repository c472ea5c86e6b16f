"""What every call passes through, whichever tab makes it: visitors, limits, uploads and jobs."""

"""The desk page, the caregiver's page and the JSON API."""

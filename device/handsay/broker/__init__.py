"""The optional MQTT bridge, for locked phones and for wards with many boxes."""

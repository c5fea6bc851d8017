"""The handsay appliance as a library: camera, vision, body, reading, language, conversation."""

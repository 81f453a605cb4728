"""Uses a server, whose address and key are the arguments, through LibreTranslate's own client."""

import os
import sys
from urllib.error import HTTPError

from libretranslatepy import LibreTranslateAPI

os.environ["no_proxy"] = "*"
address, key = sys.argv[1:]
client = LibreTranslateAPI(address, key)
print(client.translate("Where is the cat?", "en", "fr"))
print(client.translate("I drink water.", "auto", "fr"))
print(client.detect("The cat of the neighbours is sleeping in the garden.")[0]["language"])
print([language["name"] for language in client.languages()])
for other_key, target in ((key, "es"), ("wrong", "fr"), (None, "fr")):
    try:
        LibreTranslateAPI(address, other_key).translate("I drink water.", "en", target)
    except HTTPError as error:
        print(error.code)

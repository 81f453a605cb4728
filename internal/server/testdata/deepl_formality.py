"""Chooses the form of address through DeepL's own client, on the server whose address is the argument."""

import os
import sys

import deepl

os.environ["no_proxy"] = "*"
client = deepl.DeepLClient("any key", server_url=sys.argv[1])
print([(language.code, language.supports_formality) for language in client.get_target_languages()])
for formality in (deepl.Formality.MORE, deepl.Formality.LESS, deepl.Formality.PREFER_LESS):
    print(client.translate_text("I love you.", source_lang="EN", target_lang="FR", formality=formality))

"""Uses a server, whose address and key are the arguments, through DeepL's own client."""

import io
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import deepl

os.environ["no_proxy"] = "*"
deepl.http_client.max_network_retries = 0
address, key = sys.argv[1:]
client = deepl.DeepLClient(key, server_url=address)
WATER, CAT = "I drink water.", "Where is the cat?"


def translate(text: str | list[str], **fields: Any) -> list[deepl.TextResult]:
    results = client.translate_text(text, target_lang="FR", **fields)
    return results if isinstance(results, list) else [results]


def print_failure(call: Callable[[], object]) -> None:
    try:
        print("no failure:", call())
    except deepl.DeepLException as error:
        print(type(error).__name__, error.http_status_code)


def wait_for(handle: deepl.DocumentHandle) -> deepl.DocumentStatus:
    """The client's own loop sleeps for five seconds."""
    while (status := client.translate_document_get_status(handle)).ok and not status.done:
        time.sleep(0.01)
    return status


for result in translate([WATER, CAT], formality="prefer_more", model_type="prefer_quality_optimized"):
    print(result.text, result.detected_source_lang, result.billed_characters, result.model_type_used)
print(client.get_usage().character.count, client.get_usage().any_limit_reached)
print(translate("Where is\nthe cat?", source_lang="en", split_sentences=deepl.SplitSentences.NO_NEWLINES)[0])
print(translate(f"<a><b>{WATER}</b><c>{WATER}</c></a>", tag_handling="xml", ignore_tags="c")[0])
print(translate(f"<p>{CAT}</p>", tag_handling="html")[0])
print([(language.code, language.name) for language in client.get_source_languages()])
print([(language.code, language.supports_formality) for language in client.get_target_languages()])

handle = client.translate_document_upload(f"- {CAT}\n", filename="a.md", target_lang="FR", formality="default")
print(wait_for(handle).billed_characters)
saved = io.BytesIO()
client.translate_document_download(handle, saved)
print(saved.getvalue().decode().strip())
print(wait_for(client.translate_document_upload("{", filename="a.json", target_lang="FR")).ok)

print_failure(lambda: client.translate_document_download(handle, saved))
print_failure(lambda: deepl.DeepLClient("wrong", server_url=address).get_usage())
print_failure(lambda: translate(WATER, formality="more"))
print_failure(lambda: translate(WATER, source_lang="EN", glossary="def3a26b"))
print_failure(lambda: client.translate_document_upload(WATER, filename="a.txt", target_lang="FR", output_format="pdf"))

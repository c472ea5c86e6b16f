"""The measuring method as the plainest loop over documents, with the publisher's library."""

from collections import Counter


def counts(publisher, documents):
    encoded = [publisher.encode(document, True) for document in documents]
    return {
        "documents": len(documents),
        "bytes": sum(len(document.encode()) for document in documents),
        "chars": sum(map(len, documents)),
        "words": sum(len(document.split()) for document in documents),
        "tokens": sum(map(len, encoded)),
        "lossless_documents": sum(publisher.decode(ids) == text for ids, text in zip(encoded, documents, strict=True)),
    }, Counter(id for ids in encoded for id in ids)

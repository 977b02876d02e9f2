"""Write MiniLM, its inputs and ONNX Runtime's result into the current folder, for check.py.

The model is Xenova/all-MiniLM-L6-v2: Xenova's ONNX export of
sentence-transformers/all-MiniLM-L6-v2, Apache 2.0.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Each word is one token, so this needs no tokenizer.
SENTENCE = "[CLS] every ship in the harbor has a berth before it arrives . [SEP]"


def main() -> None:
    length = int(sys.argv[1])
    shutil.copyfile(hf_hub_download(REPOSITORY, "onnx/model.onnx"), "model.onnx")
    tokenizer = json.loads(Path(hf_hub_download(REPOSITORY, "tokenizer.json")).read_bytes())
    tokens = [tokenizer["model"]["vocab"][word] for word in SENTENCE.split()]

    inputs = numpy.zeros((3, 1, length), numpy.int64)
    ids, mask, types = inputs
    ids[0, : len(tokens)] = tokens
    mask[0, : len(tokens)] = 1
    inputs.tofile("inputs.bin")
    session = onnxruntime.InferenceSession("model.onnx", providers=["CPUExecutionProvider"])
    feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
    session.run(None, feed)[0].tofile("expected.bin")


if __name__ == "__main__":
    main()

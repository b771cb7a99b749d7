"""Serves google/flan-t5-base on loopback as an OpenAI-compatible endpoint: int8, one thread, greedy.

Usage: flan_t5.py FOLDER. The model is downloaded and converted into FOLDER once. Prints its URL when it is ready.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import ctranslate2
import numpy
from ctranslate2.specs import Activation, TransformerSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

MODEL = "google/flan-t5-base"
LONGEST_ANSWER = 24


def download(name, folder):
    return hf_hub_download(MODEL, name, local_dir=folder / "original")


def fill_attention(spec, weights, prefix, groups):
    """`groups` says which of the query, key, value and output matrices CTranslate2 wants joined."""
    block = prefix.rsplit(".", 1)[0]
    spec.layer_norm.gamma = weights[f"{block}.layer_norm.weight"]
    spec.queries_scale = 1.0
    for linear, group in zip(spec.linear, groups):
        linear.weight = numpy.concatenate([weights[f"{prefix}.{matrix}.weight"] for matrix in group])


def fill_stack(spec, weights, stack, config):
    spec.layer_norm.gamma = weights[f"{stack}.final_layer_norm.weight"]
    spec.scale_embeddings = False
    (spec.embeddings[0] if stack == "encoder" else spec.embeddings).weight = weights["shared.weight"]
    bias = weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for at, layer in enumerate(spec.layer):
        block = f"{stack}.block.{at}.layer"
        fill_attention(layer.self_attention, weights, f"{block}.0.SelfAttention", ["qkv", "o"])
        layer.self_attention.relative_attention_bias = bias
        layer.self_attention.relative_attention_max_distance = numpy.int32(config["relative_attention_max_distance"])
        if stack == "decoder":
            fill_attention(layer.attention, weights, f"{block}.1.EncDecAttention", ["q", "kv", "o"])
        dense = f"{block}.{2 if stack == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = weights[f"{dense}.layer_norm.weight"]
        layer.ffn.linear_0.weight = weights[f"{dense}.DenseReluDense.wi_0.weight"]
        layer.ffn.linear_0_noact.weight = weights[f"{dense}.DenseReluDense.wi_1.weight"]
        layer.ffn.linear_1.weight = weights[f"{dense}.DenseReluDense.wo.weight"]


def convert(folder, tokenizer):
    """CTranslate2's own converter needs PyTorch, which is gigabytes, only to read the weights."""
    config = json.loads(Path(download("config.json", folder)).read_text())
    weights = load_file(download("model.safetensors", folder))
    spec = TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    fill_stack(spec.encoder, weights, "encoder", config)
    fill_stack(spec.decoder, weights, "decoder", config)
    spec.decoder.projection.weight = weights["lm_head.weight"]
    pieces = tokenizer.id_to_piece(list(range(len(tokenizer))))
    vocabulary = pieces + [f"<unused_{at}>" for at in range(len(pieces), config["vocab_size"])]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.validate()
    spec.optimize(quantization="int8")
    (folder / "int8").mkdir(exist_ok=True)
    spec.save(str(folder / "int8"))


def serve(translator, tokenizer):
    class Completions(BaseHTTPRequestHandler):
        def do_POST(self):
            messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
            # T5 has no chat roles, and was trained on a text that is followed by a question about it.
            *before, last = [message["content"] for message in messages]
            source = tokenizer.id_to_piece(tokenizer.encode(" ".join([*before, f"Question: {last}"]), add_eos=True))
            [result] = translator.translate_batch(
                [source], beam_size=1, max_input_length=0, max_decoding_length=LONGEST_ANSWER
            )
            output = tokenizer.piece_to_id(result.hypotheses[0])
            reply = {
                "choices": [{"message": {"role": "assistant", "content": tokenizer.decode(output)}}],
                "usage": {"prompt_tokens": len(source), "completion_tokens": len(output)},
            }
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_request(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Completions)
    print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()


def main(folder):
    tokenizer = SentencePieceProcessor(model_file=download("spiece.model", folder))
    if not (folder / "int8" / "config.json").exists():
        convert(folder, tokenizer)
    serve(ctranslate2.Translator(str(folder / "int8"), compute_type="int8", intra_threads=1), tokenizer)


main(Path(sys.argv[1]))

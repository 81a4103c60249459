"""Usage: embeddings.py MODEL PORT

A sentence-transformers model behind OpenAI's /v1/embeddings, on loopback. MODEL is a name on the
Hugging Face hub, or a folder. It listens once the model is loaded.
"""
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sentence_transformers import SentenceTransformer

NAME = sys.argv[1]
MODEL = SentenceTransformer(NAME, device="cpu")
BUSY = threading.Lock()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def reply(self, status: int, body: dict) -> None:
        text = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/embeddings" or request.get("model", NAME) != NAME:
            return self.reply(404, {"error": {"message": f"only {NAME} is at /v1/embeddings"}})
        texts = request["input"]
        with BUSY:
            vectors = MODEL.encode([texts] if isinstance(texts, str) else texts,
                                   normalize_embeddings=True)
        data = [{"index": i, "embedding": vector.tolist()} for i, vector in enumerate(vectors)]
        self.reply(200, {"object": "list", "model": NAME, "data": data})

    def log_message(self, *arguments: object) -> None:
        pass


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()

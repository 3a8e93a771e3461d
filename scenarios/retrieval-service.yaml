# Which machine suits a retrieval service, which embeds a corpus and then answers questions from its passages?
# rigsim compare scenarios/retrieval-service.yaml
name: Embedding a corpus, and answering questions about it
clusters: [1xh100, 2xl40s, 2x4090]
workloads:
  - name: embed the corpus
    model: bert-large
    inference:
      engine: tei
      task: embed
      prompt_tokens: {mean: 300, deviation: 120, max: 512}
      requests: 200000
  - name: answer questions
    model: llama-3.1-8b
    inference:
      prompt_tokens: {mean: 2500, deviation: 600, max: 6000}
      output_tokens: {mean: 200, deviation: 120, max: 1000}
      concurrency: 16
      requests: 5000

include: [scenario/overlay.yaml]
model: {layers: 4, hidden: 512, heads: 8, activation: swiglu, experts: 8, top_k: 2}
clusters:
  - 8×A100
  - &cards {name: cards, gpu: 3090, gpus_per_node: 2, pcie: {lanes: [16, 4]}, training: {accumulation: 4}}
  - <<: *cards
    other_gpus: [{gpu: "4090", count: 1}]
    parallel: {search: true, zero: 3}

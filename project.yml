title: "spacy-semgraph"
description: >-
  Train, score and package a parser: on your own files, the demo domain or a public corpus.
  docs/training.md explains the variables, and docs/corpora.md lists the corpora.

vars:
  # Your own files, from this folder or by their full paths. Only `train` is needed.
  train: ""
  dev: ""
  test: ""
  grammar: ""
  catalog: ""
  lang: ""  # a spaCy language code; by default English
  # What is trained on if `train` is empty.
  corpus: "demo"
  split: "iid"
  data: "assets"  # the folder that holds <corpus>/
  # For both.
  name: ""  # of the model and its package; by default "parser", or <corpus>-<split>
  preset: ""  # by default "small" for English, else "multilingual"
  steps: 0  # by default they follow the number of rows
  seed: 0
  gpu: -1
  version: "0.1.0"  # of the package
  runs: "*"  # which runs `reproduce` does, such as "cogs-*"

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  all: ["train", "package"]

commands:
  - name: "convert"
    help: "Write a split as .spacy files, with its grammar and catalog if it has them."
    script:
      - 'python -m spacy_semgraph.corpora convert ${vars.corpus} ${vars.split} "${vars.data}" corpus/${vars.corpus}-${vars.split}'
    deps: ["project.yml"]
    outputs: ["corpus/${vars.corpus}-${vars.split}"]
    no_skip: true  # the data may lie anywhere, and the demo has none

  - name: "train"
    help: "Train a parser into training/<name>/model-best, and score it on the test rows if there are any."
    script:
      - >-
        python -m spacy_semgraph.corpora project-train "${vars.name}" ${vars.corpus} ${vars.split} "${vars.data}"
        --rows "${vars.train}" --dev "${vars.dev}" --test "${vars.test}"
        --grammar "${vars.grammar}" --catalog "${vars.catalog}" --lang "${vars.lang}"
        --preset "${vars.preset}" --seed ${vars.seed} --max-steps ${vars.steps} --gpu-id ${vars.gpu}
    no_skip: true

  - name: "evaluate"
    help: "Score the trained parser on the test rows, into metrics/<name>.json and .html."
    script:
      - 'python -m spacy_semgraph.corpora project-evaluate "${vars.name}" ${vars.corpus} ${vars.split} --rows "${vars.train}" --test "${vars.test}" --gpu-id ${vars.gpu}'
    no_skip: true

  - name: "reproduce"
    help: "Train and score the runs that are missing, and write the tables of docs/results.md."
    script:
      - 'python -m spacy_semgraph.corpora reproduce "${vars.data}" "${vars.runs}" --gpu-id ${vars.gpu}'
      - "python -m spacy_semgraph.corpora tables docs/results.md"
    deps: ["docs/results.md"]
    no_skip: true

  - name: "suite"
    help: "Train and score Jobs, NLmaps, Overnight and MTOP, each from its pairs alone."
    script:
      - 'python -m spacy_semgraph.corpora reproduce "${vars.data}" "jobs-*" "nlmaps-*" "overnight-*" "mtop-*" --gpu-id ${vars.gpu}'
      - "python -m spacy_semgraph.corpora tables docs/results.md"
    deps: ["docs/results.md"]
    no_skip: true

  - name: "benchmark"
    help: "Time the decoders, parsing and training against their baselines, and as they grow. Use an idle machine."
    script:
      - 'python -m spacy_semgraph.corpora reproduce "${vars.data}" geoquery-iid geoquery-length cogs-gen jobs-iid nlmaps-iid overnight-calendar overnight-housing mtop-en'
      - "python benchmarks/speed.py"
      - "python benchmarks/growth.py"
      - "python benchmarks/large.py"
      - "python -m spacy_semgraph.corpora tables docs/performance.md"
    deps: ["benchmarks/speed.py", "benchmarks/growth.py", "benchmarks/large.py"]
    no_skip: true

  - name: "package"
    help: "Build the trained parser into a wheel."
    script:
      - 'python -m spacy_semgraph.corpora project-package "${vars.name}" ${vars.corpus} ${vars.split} ${vars.version} --rows "${vars.train}"'
    outputs_no_cache: ["packages"]
    no_skip: true

# `spacy project assets` downloads these; with --extra, TOPv2's other six domains and CFQ too.
assets:
  - {dest: assets/geoquery/funql/train.json, checksum: "147ecaca3c6dad9fb0eba982aca32dd7",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/train.json"}
  - {dest: assets/geoquery/funql/dev.json, checksum: "c179dd3330d1e4d7be28a027a5f8b3d5",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/dev.json"}
  - {dest: assets/geoquery/funql/test.json, checksum: "f23c130c32b6f8e25c25472d347d72c1",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/test.json"}
  - {dest: assets/geoquery/funql/train_template.json, checksum: "a17fce060d1b0cf8155a2d11b303a0a2",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/train_template.json"}
  - {dest: assets/geoquery/funql/dev_template.json, checksum: "dcee8d38c6e01ebc04dcfa066da1617c",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/dev_template.json"}
  - {dest: assets/geoquery/funql/test_template.json, checksum: "476c1ed60eea8d899c67e95b9ac5d366",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/test_template.json"}
  - {dest: assets/geoquery/funql/train_len.json, checksum: "c842b89e64c3c7ea57c5b8b8533b1759",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/train_len.json"}
  - {dest: assets/geoquery/funql/dev_len.json, checksum: "5861873c494639281549cac947570d66",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/dev_len.json"}
  - {dest: assets/geoquery/funql/test_len.json, checksum: "f50097be86fc59febb93027408e8970b",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/test_len.json"}
  - {dest: assets/geoquery/geo-aligned/data/DE.csv, checksum: "dfded757c9a8a8f10d6e9df49d29a067",
     url: "https://raw.githubusercontent.com/interact-erc/GEO-Aligned/ba29b0d47bf05644e1f3c44c28c29aebc41a6ab5/data/DE.csv"}
  - {dest: assets/geoquery/geo-aligned/splits/question/test.txt, checksum: "36d3a63c45ab43f7de2948beb479b8d7",
     url: "https://raw.githubusercontent.com/interact-erc/GEO-Aligned/ba29b0d47bf05644e1f3c44c28c29aebc41a6ab5/splits/question/test.txt"}
  - {dest: assets/geoquery/geo-aligned/splits/question/dev1.txt, checksum: "dd558b3f83172d45c6eb788e3e765450",
     url: "https://raw.githubusercontent.com/interact-erc/GEO-Aligned/ba29b0d47bf05644e1f3c44c28c29aebc41a6ab5/splits/question/dev1.txt"}
  - {dest: assets/geoquery/geobase/original/geobase.pl, checksum: "6dc97c5005a9998f57124b0969f56fba",
     url: "https://raw.githubusercontent.com/jonathanherzig/span-based-sp/7c7f87b8ef9d3061652cd25758869e78b57179a4/utils/geo_eval/geobase.pl"}
  - {dest: assets/geoquery/funql/train_spans.json, checksum: "aa877fea2703331283c1e597dfc22bc4",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/train_spans.json"}
  - {dest: assets/geoquery/funql/train_template_spans.json, checksum: "9b62b8e0891075a48b536e57ece63784",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/train_template_spans.json"}
  - {dest: assets/geoquery/funql/train_len_spans.json, checksum: "02100ab8c34eaf445b9d28e8028b23e5",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/geo/funql/train_len_spans.json"}
  - {dest: assets/geoquery/geobase/corrected/geobase.pl, checksum: "248ba8ac4860c0cdb640418541222a85",
     url: "https://raw.githubusercontent.com/alban-petit/geoquery-funql-executor/ae3883ecad7f7b9aee72d67fbd804f80ea128c1c/geobase.pl"}
  - {dest: assets/top/alarm_train.tsv, checksum: "a55d8c1a579f12e606da54c236470aec", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/alarm_train.tsv"}
  - {dest: assets/top/alarm_eval.tsv, checksum: "0836f4924661e2c004e8beddf36d5d87", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/alarm_eval.tsv"}
  - {dest: assets/top/alarm_test.tsv, checksum: "3433c6114e708c47c4d1ac75f3c96456", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/alarm_test.tsv"}
  - {dest: assets/top/event_train.tsv, checksum: "d3d0dfe3e8abed95ca4915c3fd50f619", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/event_train.tsv"}
  - {dest: assets/top/event_eval.tsv, checksum: "892ca1b063459c1ea2bc0932fe1bb733", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/event_eval.tsv"}
  - {dest: assets/top/event_test.tsv, checksum: "8de7ce60c3cf9790a2472b6e024b802e", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/event_test.tsv"}
  - {dest: assets/top/messaging_train.tsv, checksum: "5f61c0e87240c5e07bbc1a8b49752ed7", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/messaging_train.tsv"}
  - {dest: assets/top/messaging_eval.tsv, checksum: "8110ca149ecd6d24c497743e175b132c", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/messaging_eval.tsv"}
  - {dest: assets/top/messaging_test.tsv, checksum: "7c105dd500afc1763af4458201f57ae9", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/messaging_test.tsv"}
  - {dest: assets/top/music_train.tsv, checksum: "ea543db727a44a719656a25048b52e22", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/music_train.tsv"}
  - {dest: assets/top/music_eval.tsv, checksum: "3d98be4889dc601039ea3611d45b92ad", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/music_eval.tsv"}
  - {dest: assets/top/music_test.tsv, checksum: "a32be82c1ecf5ffda61b2313c3ec77fc", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/music_test.tsv"}
  - {dest: assets/top/navigation_train.tsv, checksum: "de4394cb6a554c3aebe8040dfc2f0cfb", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/navigation_train.tsv"}
  - {dest: assets/top/navigation_eval.tsv, checksum: "746dfb535a93f1796a4edca402f7a1e1", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/navigation_eval.tsv"}
  - {dest: assets/top/navigation_test.tsv, checksum: "b03e34062806906f85dd84420eb73b64", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/navigation_test.tsv"}
  - {dest: assets/top/reminder_train.tsv, checksum: "8bc008613ef1d29bd8effc12bb5f3bbe",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/reminder_train.tsv"}
  - {dest: assets/top/reminder_eval.tsv, checksum: "8d2435c042a2fffffb269636fb69f7ab",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/reminder_eval.tsv"}
  - {dest: assets/top/reminder_test.tsv, checksum: "63629c02d3791573ff3201a60428ba83",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/reminder_test.tsv"}
  - {dest: assets/top/timer_train.tsv, checksum: "4ab5ace977eaa15bfff70e08134cc267", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/timer_train.tsv"}
  - {dest: assets/top/timer_eval.tsv, checksum: "4f195964694d933082e620fdb8de273d", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/timer_eval.tsv"}
  - {dest: assets/top/timer_test.tsv, checksum: "7ef7dcb83686a1fea809ae840963ff09", extra: true,
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/timer_test.tsv"}
  - {dest: assets/top/weather_train.tsv, checksum: "dadec291cbaa20bd92478f7ba61cf311",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/weather_train.tsv"}
  - {dest: assets/top/weather_eval.tsv, checksum: "325c225372cf9b9d9156d405fe8afda3",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/weather_eval.tsv"}
  - {dest: assets/top/weather_test.tsv, checksum: "b89ca165933021c9209e986f4f7baa4a",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/weather_test.tsv"}
  - {dest: assets/top/low_resource_splits/reminder_train_25spis.tsv, checksum: "ed8f2e69a71c2bb5474b17dbc33a9683",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/low_resource_splits/reminder_train_25spis.tsv"}
  - {dest: assets/top/low_resource_splits/reminder_valid_25spis.tsv, checksum: "a6fd7095e6238a775a7355387290490b",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/low_resource_splits/reminder_valid_25spis.tsv"}
  - {dest: assets/top/low_resource_splits/reminder_train_500spis.tsv, checksum: "e18a40f8c1fbe48a232471f509333952",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/low_resource_splits/reminder_train_500spis.tsv"}
  - {dest: assets/top/low_resource_splits/reminder_valid_500spis.tsv, checksum: "baa91b2278c6e08d96291f989c89eea3",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/low_resource_splits/reminder_valid_500spis.tsv"}
  - {dest: assets/top/low_resource_splits/weather_train_25spis.tsv, checksum: "57a61c7c533f844dc0c390fd9340bdd8",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/low_resource_splits/weather_train_25spis.tsv"}
  - {dest: assets/top/low_resource_splits/weather_valid_25spis.tsv, checksum: "97eb963502921a1aa09a3a435440c033",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/low_resource_splits/weather_valid_25spis.tsv"}
  - {dest: assets/top/low_resource_splits/weather_train_500spis.tsv, checksum: "bbf586cdf161c283cb582a9008fd2bc2",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/low_resource_splits/weather_train_500spis.tsv"}
  - {dest: assets/top/low_resource_splits/weather_valid_500spis.tsv, checksum: "906e74d27457f3e3b6de6c512bcb64fe",
     url: "https://raw.githubusercontent.com/BMPixel/UniSLU_Dataset/cbe32df4d33e84ebedf1bba9e9badaff7ce28838/raw_datasets/TOPv2/low_resource_splits/weather_valid_500spis.tsv"}
  - {dest: assets/pizza/PIZZA_dev.json, checksum: "cfecca199c3a8bd4d7f0f54202a128ae",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/data/PIZZA_dev.json"}
  - {dest: assets/pizza/PIZZA_test.json, checksum: "a9e1ca9913fb8887931234cb98054e2d",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/data/PIZZA_test.json"}
  - {dest: assets/pizza/catalogs/container.txt, checksum: "e81fa28116f40a9b010e07dca724f00b",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/utils/catalogs/container.txt"}
  - {dest: assets/pizza/catalogs/drinks.txt, checksum: "dae1a984bc1bb16b273df3c89f0e316b",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/utils/catalogs/drinks.txt"}
  - {dest: assets/pizza/catalogs/number.txt, checksum: "338371a7c28374d59dc1eb7ebb610775",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/utils/catalogs/number.txt"}
  - {dest: assets/pizza/catalogs/quant_qualifier.txt, checksum: "c6358e59e8eea79b770b5894795a2ac5",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/utils/catalogs/quant_qualifier.txt"}
  - {dest: assets/pizza/catalogs/size.txt, checksum: "0b9a328e9839be12ce596f96e13f2212",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/utils/catalogs/size.txt"}
  - {dest: assets/pizza/catalogs/style.txt, checksum: "7b5d8d84a313ab1fc2bd6255f40174e8",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/utils/catalogs/style.txt"}
  - {dest: assets/pizza/catalogs/topping.txt, checksum: "9cc8aa111c1856958230e1effe5cea19",
     url: "https://raw.githubusercontent.com/amazon-science/pizza-semantic-parsing-dataset/814d6d0f0e26e9ba5c45be281fd432dc4d069b05/utils/catalogs/topping.txt"}
  - {dest: assets/snips/train/seq.in, checksum: "196f9a0605932031a14ddd4e48b1b70c",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/train/seq.in"}
  - {dest: assets/snips/train/seq.out, checksum: "76ff2f5b1345bb5af9429202903c83e8",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/train/seq.out"}
  - {dest: assets/snips/train/label, checksum: "5effad6293d95b530905f1479274495b",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/train/label"}
  - {dest: assets/snips/dev/seq.in, checksum: "2999faa56fe291e8be86ecbd5822d0e0",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/dev/seq.in"}
  - {dest: assets/snips/dev/seq.out, checksum: "bda55a4b0a33c6437483462317f30674",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/dev/seq.out"}
  - {dest: assets/snips/dev/label, checksum: "2bc7995da8d73a49c88a49dd778fd0f8",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/dev/label"}
  - {dest: assets/snips/test/seq.in, checksum: "9382823d9eaa80990bad5de367bdad0f",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/test/seq.in"}
  - {dest: assets/snips/test/seq.out, checksum: "477a69eef4e3d5c2518286461ae502f2",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/test/seq.out"}
  - {dest: assets/snips/test/label, checksum: "5b31fd69bf1c376b9340a5dc789f0e7e",
     url: "https://raw.githubusercontent.com/monologg/JointBERT/00324f60dda4a491b2913bc3065ae93966caea3f/data/snips/test/label"}
  - {dest: assets/jobs/train.tsv, checksum: "711fe26bd1b58512570f5410197d4d93",
     url: "https://raw.githubusercontent.com/JasperGuo/Unimer/b61e8ed68fdbd934c195fa968445540bfa897f2f/data/job/job_funql_train_fixed.tsv"}
  - {dest: assets/jobs/test.tsv, checksum: "d4c5e3b295a0db1ea6d0f25218a3fb56",
     url: "https://raw.githubusercontent.com/JasperGuo/Unimer/b61e8ed68fdbd934c195fa968445540bfa897f2f/data/job/job_funql_test_fixed.tsv"}
  - {dest: assets/nlmaps/train.en, checksum: "2eee5f73830259d3cc717dcff936bd14",
     url: "https://raw.githubusercontent.com/mlappe/Softwareprojekt_NLmaps/6fab937d88353fa0d6a6323fb86368e97f04e6ea/data/original_dataset/nlmaps.train.en"}
  - {dest: assets/nlmaps/train.mrl, checksum: "cf80a9601b49ed2968e775a0901b04cd",
     url: "https://raw.githubusercontent.com/mlappe/Softwareprojekt_NLmaps/6fab937d88353fa0d6a6323fb86368e97f04e6ea/data/original_dataset/nlmaps.train.mrl"}
  - {dest: assets/nlmaps/test.en, checksum: "5cbef8c969cb0a53ba55656e36f1f5d9",
     url: "https://raw.githubusercontent.com/mlappe/Softwareprojekt_NLmaps/6fab937d88353fa0d6a6323fb86368e97f04e6ea/data/original_dataset/nlmaps.test.en"}
  - {dest: assets/nlmaps/test.mrl, checksum: "7afa94d54bbcab916222bf878e53206f",
     url: "https://raw.githubusercontent.com/mlappe/Softwareprojekt_NLmaps/6fab937d88353fa0d6a6323fb86368e97f04e6ea/data/original_dataset/nlmaps.test.mrl"}
  - {dest: assets/overnight/calendar_train.tsv, checksum: "e79ecbff57b4f5d673f2f617ebc02078",
     url: "https://raw.githubusercontent.com/rhythmcao/semantic-parsing-dual/bd419acf391a9f5fe9eeedbcf7799b350138a6da/data/overnight/calendar_train.tsv"}
  - {dest: assets/overnight/calendar_test.tsv, checksum: "f0a7826049df69cb95024355b6dd6313",
     url: "https://raw.githubusercontent.com/rhythmcao/semantic-parsing-dual/bd419acf391a9f5fe9eeedbcf7799b350138a6da/data/overnight/calendar_test.tsv"}
  - {dest: assets/overnight/housing_train.tsv, checksum: "795195293e2c79f766e38f16f04b5da0",
     url: "https://raw.githubusercontent.com/rhythmcao/semantic-parsing-dual/bd419acf391a9f5fe9eeedbcf7799b350138a6da/data/overnight/housing_train.tsv"}
  - {dest: assets/overnight/housing_test.tsv, checksum: "722730ca74731e665cfca10399ecf839",
     url: "https://raw.githubusercontent.com/rhythmcao/semantic-parsing-dual/bd419acf391a9f5fe9eeedbcf7799b350138a6da/data/overnight/housing_test.tsv"}
  - {dest: assets/mtop/dev.json, checksum: "0d9b7f152d22d04f65289ef2bdc14566",
     url: "https://raw.githubusercontent.com/psunlpgroup/XSemPLR/af03531af8cb6a39504e1044ba1edebef6c76d15/dataset/mtop/dev.json"}
  - {dest: assets/mtop/test.json, checksum: "260272e83c2b54ed52e5fa7ab94825b2",
     url: "https://raw.githubusercontent.com/psunlpgroup/XSemPLR/af03531af8cb6a39504e1044ba1edebef6c76d15/dataset/mtop/test.json"}
  - {dest: assets/scan/dsl/train_simple.json, checksum: "1950688af6d5fc068c7424bb15e0d094",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/train_simple.json"}
  - {dest: assets/scan/dsl/dev_simple.json, checksum: "e5e0260d9528f7c7013acb3752a9ca78",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/dev_simple.json"}
  - {dest: assets/scan/dsl/test_simple.json, checksum: "e90c054ac9024c5cbfd4352e407e2d40",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/test_simple.json"}
  - {dest: assets/scan/dsl/train_right.json, checksum: "b7878fcb42a7b1d37d420821c156778f",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/train_right.json"}
  - {dest: assets/scan/dsl/dev_right.json, checksum: "a19fb6b73274d854cd3e1ac271bdeda5",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/dev_right.json"}
  - {dest: assets/scan/dsl/test_right.json, checksum: "ed8132d34739e8d91a0e5af8b440e650",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/test_right.json"}
  - {dest: assets/scan/dsl/train_around_right.json, checksum: "b376ad34bc7a9a84c3c6bfb3d2c22c87",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/train_around_right.json"}
  - {dest: assets/scan/dsl/dev_around_right.json, checksum: "bb99ae890258dd9a4bc3103ee9e8854f",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/dev_around_right.json"}
  - {dest: assets/scan/dsl/test_around_right.json, checksum: "56e472a9dec32aca3943823da0d19848",
     url: "https://raw.githubusercontent.com/SALT-NLP/SUBS/4f2d7917a247cae6a16799cdb779e25ceaf88763/datasets/scan/dsl/test_around_right.json"}
  - {dest: assets/clevr/scenes/CLEVR_val_scenes_500.json, checksum: "aa676017bf91767a934440f6c4ca3b23",
     url: "https://raw.githubusercontent.com/CatherineWong/too_clevr/dc2e1b18fc938810fdfa750f6063cb5c67fc4cdb/data/clevr_dreams_v0/scenes/CLEVR_val_scenes_500.json"}
  - {dest: assets/clevr/val-questions-no-programs/answer_only_2k_results.json, checksum: "ccc358432f20b1362a86d31b68ad0793",
     url: "https://raw.githubusercontent.com/Srivatsa03/Chain-of-Thought-on-CLEVR-/21d570c9aeaa5e774fc0e89bc0f741278d59d729/results/answer_only_2k_results.json"}
  - {dest: assets/cogs/train.tsv, checksum: "063d79fdfcacf8b04c64d430f7da6717",
     url: "https://raw.githubusercontent.com/najoungkim/COGS/165a7b669eade971fa47bf568a2e51925360fed8/data/train.tsv"}
  - {dest: assets/cogs/dev.tsv, checksum: "69ab5bf9425339f24a732785a0982744",
     url: "https://raw.githubusercontent.com/najoungkim/COGS/165a7b669eade971fa47bf568a2e51925360fed8/data/dev.tsv"}
  - {dest: assets/cogs/gen.tsv, checksum: "7b7cbbfe525d895d627b8c4bc96b1942",
     url: "https://raw.githubusercontent.com/najoungkim/COGS/165a7b669eade971fa47bf568a2e51925360fed8/data/gen.tsv"}
  - {dest: assets/slog/cogs_LF/train.tsv, checksum: "ca7a112610b22a283bc1d92d4df7ca79",
     url: "https://raw.githubusercontent.com/bingzhilee/SLOG/1c55df85006d58b842520c79dcb8e1b43df2836f/data/cogs_LF/train.tsv"}
  - {dest: assets/slog/cogs_LF/dev.tsv, checksum: "a2e89214e7ef3de216d3bc91a73be7d0",
     url: "https://raw.githubusercontent.com/bingzhilee/SLOG/1c55df85006d58b842520c79dcb8e1b43df2836f/data/cogs_LF/dev.tsv"}
  - {dest: assets/slog/generalization_sets.zip, checksum: "8298db1f7174285e55497117b74a4e65",
     url: "https://raw.githubusercontent.com/bingzhilee/SLOG/1c55df85006d58b842520c79dcb8e1b43df2836f/data/generalization_sets.zip"}
  # 255 MiB. Its name pins the version; no checksum of it is known here.
  - {dest: assets/cfq/cfq1.1.tar.gz, extra: true,
     url: "https://storage.googleapis.com/cfq_dataset/cfq1.1.tar.gz"}

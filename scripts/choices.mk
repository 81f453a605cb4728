# make choices measures how well train --tense --formality teaches t5-small and a tiny SSRU to obey, and what that costs
# in BLEU. It needs NMTX_DATA, and Debian's apertium-fra-cat for the judges. It takes about two hours of one core, and
# the same command resumes it.
#
# A model is named BASE-PAIRS-KIND: t5 or ssru, fine-tuned on so many pairs of one random sample, plain or taught.
.PHONY: choices

CHOICES_WORK ?= build/choices
CHOICES_SPLIT ?= test
CHOICES_FLAGS ?=
# BLEU is compared with plain fine-tuning for the first models; the others show what a smaller corpus teaches.
CHOICES_COMPARED ?= t5-20000 ssru-20000
CHOICES_POOR ?= ssru-2200 ssru-5000

choices_data = $(CHOICES_WORK)/$(CHOICES_SPLIT)
choices_judge = $(or $(NMTX_PYTHON),python3) scripts/judge_$(1).py --nmtx $(NMTX) --model $< --input $(choices_data).en
choices_reports = $(CHOICES_COMPARED:%=$(choices_data).%.bleu) \
	$(patsubst %,$(choices_data).%.obedience,$(CHOICES_COMPARED) $(CHOICES_POOR))

# The stem of its target is PAIRS-KIND.
define choices_fine_tune
head -n $(firstword $(subst -, ,$*)) $(@D)/sample.tsv > $(@:.onnx=.tsv)
$(NMTX) train --init $(@D)/$(1) --corpus $(@:.onnx=.tsv) --run $(@:.onnx=) $(CHOICES_FLAGS) \
	$(if $(filter %-taught,$*),--tense --formality)
$(NMTX) export $@ --run $(@:.onnx=)
endef

choices: runtime
	$(MAKE) --no-print-directory $(choices_reports)
	@tail -n +1 $(choices_reports)

.PRECIOUS: $(CHOICES_WORK)/t5-%.onnx $(CHOICES_WORK)/ssru-%.onnx $(choices_data).%.out

$(CHOICES_WORK)/split.done:
	@test -n "$$NMTX_DATA" || { echo "set NMTX_DATA"; exit 1; }
	$(or $(NMTX_PYTHON),python3) scripts/split_tatoeba.py "$$NMTX_DATA/tatoeba/en-fr.tsv.gz" $(@D)
	touch $@

$(CHOICES_WORK)/t5.done:
	mkdir -p $(@D) && rm -rf $(@D)/t5
	$(NMTX) import google-t5/t5-small --src-lang en --tgt-lang fr --run $(@D)/t5
	touch $@

$(CHOICES_WORK)/ssru.done: | $(CHOICES_WORK)/split.done
	$(NMTX) train --corpus $(@D)/rest.tsv --preset tiny --arch ssru --epochs 2 --dropout 0.1 \
		--run $(@D)/ssru $(CHOICES_FLAGS)
	touch $@

$(CHOICES_WORK)/t5-%.onnx: | $(CHOICES_WORK)/split.done $(CHOICES_WORK)/t5.done
	$(call choices_fine_tune,t5)

$(CHOICES_WORK)/ssru-%.onnx: | $(CHOICES_WORK)/ssru.done
	$(call choices_fine_tune,ssru)

$(choices_data).%.out: $(CHOICES_WORK)/%.onnx
	$(NMTX) infer --quiet --model $< --input $(choices_data).en > $@.part
	mv $@.part $@

$(choices_data).%.bleu: $(choices_data).%-plain.out $(choices_data).%-taught.out
	$(NMTX) score --ref $(choices_data).fr $(^:%=--hyp %) > $@.part
	mv $@.part $@

# The second figures are the model's alone, without the search's repairs.
$(choices_data).%.obedience: $(CHOICES_WORK)/%-taught.onnx
	set -e; for flags in "" "--no-protect --beam 1"; do \
		echo "infer $$flags"; \
		$(call choices_judge,tense) -- $$flags; \
		$(call choices_judge,formality) --ref $(choices_data).fr --lines 0 -- $$flags; \
	done > $@.part
	mv $@.part $@

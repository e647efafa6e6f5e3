CORE += $(call objects,farm/series)

# Builds a Verilated model from a few large parts, since every file costs a second for its headers.

include Vdut.mk

# The shim brings its own vl_warn.
CPPFLAGS += -DVL_USER_WARN

# Verilator's library, as one object that serves every model. It is optimised, since a model passes through it at each step.
.PHONY: runtime
runtime:
	printf '#include "%s.cpp"\n' $(VM_GLOBAL_FAST) > runtime.cpp
	$(CXX) $(CXXFLAGS) $(CPPFLAGS) -O1 -c -o runtime.o runtime.cpp

part%.o: part%.cpp
	$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(OPT_FAST) -c -o $@ $<

model:
	$(LINK) $(LDFLAGS) $(PARTS) runtime.o $(LOADLIBES) $(LDLIBS) $(LIBS) -o $@

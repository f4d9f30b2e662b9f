// The orders that every GPU peer follows, and its timing. src/peer.rs describes the protocol.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(long status, const char *call)
{
    if (status != 0)
        throw std::runtime_error(std::string(call) + " failed with " + std::to_string(status));
}

#define CHECK(call) check(call, #call)

// Thrown for a case that the peer has no function for.
struct NotTimed {};

// The same rule as src/timing.rs.
template <class Call, class Wait> double median_us(Call call, Wait wait)
{
    using Clock = std::chrono::steady_clock;
    auto round_us = [&](int calls) {
        const auto start = Clock::now();
        for (int i = 0; i < calls; i++)
            call();
        wait();
        return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / calls;
    };
    int warm_calls = 0;
    for (double spent = 0; spent < 20000; warm_calls++)
        spent += round_us(1);
    std::vector<double> rounds(7);
    for (double &round : rounds)
        round = round_us(std::min(30, warm_calls));
    std::sort(rounds.begin(), rounds.end());
    return rounds[3];
}

// A job's memory and plan. `Device` gives `Buffer` and `wait`; `Plan` gives `Job`, and `run` in
// some number of `ways`. The first way is checked, and the fastest is reported.
template <class Device, class Plan> struct Prepared {
    std::vector<char> host_input, host_output;
    typename Device::Buffer input, output;
    Plan plan;

    Prepared(Device &device, const typename Plan::Job &job)
        : host_input(job.input_bytes()), host_output(job.output_bytes()), input(device, job.input_bytes()),
          output(device, job.output_bytes()), plan(device, job, input, output)
    {
    }

    void round_trip()
    {
        input.upload(host_input);
        plan.run(0);
        output.download(host_output);
    }
};

template <class Device, class Plan> int serve(const std::string &device_name, const std::string &version)
try {
    Device device(device_name);
    std::cout << version << std::endl;
    std::unique_ptr<Prepared<Device, Plan>> prepared;
    for (std::string order; std::getline(std::cin, order);) {
        try {
            if (order == "time") {
                auto wait = [&] { device.wait(); };
                double resident = HUGE_VAL;
                for (size_t way = 0; way < prepared->plan.ways(); way++)
                    resident = std::min(resident, median_us([&] { prepared->plan.run(way); }, wait));
                const double with_transfers = median_us([&] { prepared->round_trip(); }, wait);
                std::cout << resident << ' ' << with_transfers << std::endl;
                continue;
            }
            std::string input_path, output_path;
            std::getline(std::getline(std::cin, input_path), output_path);
            prepared.reset();
            prepared = std::make_unique<Prepared<Device, Plan>>(device, typename Plan::Job(order));
            std::ifstream(input_path, std::ios::binary).read(prepared->host_input.data(), prepared->host_input.size());
            prepared->round_trip();
            std::ofstream(output_path, std::ios::binary).write(prepared->host_output.data(), prepared->host_output.size());
            std::cout << "ready" << std::endl;
        } catch (NotTimed) {
            std::cout << "none" << std::endl;
        } catch (const std::exception &error) {
            std::cout << "error: " << error.what() << std::endl;
        }
    }
    return 0;
} catch (const std::exception &error) {
    std::cout << "error: " << error.what() << std::endl;
    return 1;
}
